import { limits } from '../limits.ts';

/**
 * These leave the browser no network of its own. Whatever is not answered over the DevTools pipe, such as a WebSocket,
 * goes to a proxy that does not exist, and no name or address resolves.
 */
export const NO_NETWORK: readonly string[] = [
  '--proxy-server=http://proxy.invalid:1',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--disable-quic',
  // Chromium and its headless shell spell this differently.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

const DISABLED_FEATURES = [
  // Each new window would load these pages of the browser's own, which triples the cost of a drawing.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'InitialWebUI',
  'WebUIReloadButton',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  // These make going to a page smoother to watch, and cost more.
  'RenderDocument',
  'PaintHolding',
  'ProactivelySwapBrowsingInstance',
  'GlobalMediaControls',
  'LensOverlay',
  'Glic',
  // These send multicast packets, which no proxy stops.
  'MediaRouter',
  'DialMediaRouteProvider',
  'WebRtcHideLocalIpsWithMdns',
  // These would ask for something other than the page.
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'Translate',
  'OptimizationHints',
  'AutofillServerCommunication',
  'BackForwardCache',
];

/** Chromium refuses to start as root with its sandbox on. */
export function flagsFor(profile: string, isRoot: boolean = process.getuid?.() === 0): string[] {
  return [
    '--headless',
    '--remote-debugging-pipe',
    `--user-data-dir=${profile}`,
    ...(isRoot ? ['--no-sandbox'] : []),
    ...NO_NETWORK,
    `--disable-features=${DISABLED_FEATURES}`,
    `--js-flags=--max-old-space-size=${limits.scriptHeapMib}`,
    '--no-startup-window',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-component-extensions-with-background-pages',
    '--disable-default-apps',
    '--disable-extensions',
    '--disable-sync',
    '--disable-breakpad',
    '--disable-shared-workers',
    '--disable-speech-api',
    '--deny-permission-prompts',
    '--password-store=basic',
    '--use-mock-keychain',
    '--mute-audio',
    '--disable-gpu',
    '--disable-gpu-rasterization',
    '--disable-software-rasterizer',
    '--num-raster-threads=1',
    '--force-prefers-reduced-motion',
    // The window around a tab is painted too, so it is small and bare. A page has a viewport of its own.
    '--window-size=100,100',
    '--kiosk',
    '--disable-dev-shm-usage',
    '--disable-background-timer-throttling',
    '--disable-backgrounding-occluded-windows',
    '--disable-renderer-backgrounding',
    '--hide-scrollbars',
    '--force-color-profile=srgb',
  ];
}
