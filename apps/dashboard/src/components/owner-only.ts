/** The screens that are forms to change something, or that show where alerts go, with their JSON. */
const OWNER_SCREENS = /^(?:\/api)?\/(?:alerts|rules|crawls\/(?:site|forget))(?:[/.?]|$)/;

/** Whether a path of the dashboard is closed to those who came with the read token. */
export const isOwnerOnly = (path: string): boolean => OWNER_SCREENS.test(path);
