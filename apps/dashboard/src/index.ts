export { type AppOptions, createApp } from './app.ts';
export { csvCell } from './deprecated.ts';
export { type ServeOptions, type Serving, serve } from './serve.ts';
export { Source } from './shell/source.ts';
