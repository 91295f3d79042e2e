/** Its detail is `timer|frame|clear <id> <delay> <size of the callback>`. */
export const TIMER_EVENT = 'pagehand:timer';
