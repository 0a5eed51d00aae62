export { type ComparedScreenshots, compareVersionScreenshots } from './compare.ts';
export { screenshots } from './routes.ts';
export { ScreenshotSlider } from './slider.tsx';
export { screenshotStyles } from './styles.ts';
