/** What the daemon and the page agree on about addresses that are for another program, such as `tel:`. */

/** The page calls it with each such address that it has stopped. Where it is absent, none is stopped. */
export const APP_LINK_BINDING = 'pagehandAppLink';

export const FOR_BROWSER = /^(https?|about|blob|data|file|filesystem|javascript|view-source|devtools|chrome[\w-]*):/;
