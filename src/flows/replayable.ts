/** The commands that a flow may hold. A flow file can run no other, so it writes no file and starts no program. */

/** They last until they are undone, so a flow that starts later needs them too. */
const SETTING = /^(set .+|credentials|intercept (mock|fail|delay|har|remove|clear))$/;
const ACTIONS = [
  /open|back|forward|reload|(tab|window) new|tab close|dialog (accept|dismiss)/,
  /click|dblclick|tap|hover|focus|fill|type|press|select|check|uncheck|clear|selectall|dispatch/,
  /scroll|scrollintoview|drag|upload|mouse .+|clipboard set|addstyle|eval|wait( .+)?/,
  /cookies (set|clear|import)|storage (local|session) (set|clear)|state load|auth login/,
];
const ACTION = new RegExp(`^(${ACTIONS.map(({ source }) => source).join('|')})$`);

/** The flags of every command that bear on what a step does. */
export const STEP_FLAGS = ['until', 'wait', 'timeout', 'nth', 'frame'] as const;

export function isSetting(command: string): boolean {
  return SETTING.test(command);
}

/** `--tab` keeps these to one tab, as `--this-tab` does. */
export function isNarrowedByTab(command: string): boolean {
  return /^set (?!headers|permissions)/.test(command);
}

/** These go to one origin. */
export function hasOrigin(command: string): boolean {
  return command === 'set headers' || command === 'credentials';
}

export function isReplayable(command: string): boolean {
  return ACTION.test(command) || SETTING.test(command);
}

export function opensTab(command: string): boolean {
  return command === 'tab new' || command === 'window new';
}

/** These load a page on the way to measuring it. A flow keeps only that they did. */
export function loadsInPassing(command: string): boolean {
  return /^(perf|audit|trace start)$/.test(command);
}
