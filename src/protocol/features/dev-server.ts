/** The addresses at which a page talks to its dev server, and not to its app. Vite's socket is known by its protocol. */
export const DEV_SERVER_URL =
  /^[^?#]*?(\/_next\/(webpack-)?hmr\b|\/__nextjs_|\/__webpack_hmr\b|\.hot-update\.(js|json)\b)/;
export const VITE_PROTOCOL = 'vite-hmr';
