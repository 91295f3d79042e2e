import { act } from './act.ts';
import { browsers } from './browsers.ts';
import { consoleGroup } from './console.ts';
import type { Command, Group } from './define.ts';
import { dialog } from './dialog.ts';
import { emulate } from './emulate.ts';
import { flows } from './flows.ts';
import { gestures } from './gestures.ts';
import { help } from './help.ts';
import { inspect } from './inspect.ts';
import { lifecycle } from './lifecycle.ts';
import { status } from './status.ts';
import { look } from './look.ts';
import { measure } from './measure.ts';
import { navigation } from './navigate.ts';
import { network } from './network.ts';
import { pictures } from './pictures.ts';
import { signins } from './signins.ts';
import { tabs } from './tabs.ts';
import { wait } from './wait.ts';
import { transfers } from './transfers.ts';
import { intercept } from './intercept.ts';
import { networkWaits } from './network-waits.ts';
import { install } from './install.ts';
import { ways } from './ways.ts';

/** In the order of the help.  */
const GROUPS = [
  navigation,
  lifecycle,
  look,
  inspect,
  act,
  gestures,
  transfers,
  dialog,
  wait,
  networkWaits,
  tabs,
  network,
  intercept,
  consoleGroup,
  flows,
  pictures,
  measure,
  emulate,
  signins,
  status,
  browsers,
  install,
  ways,
  help,
] as const;

/** Each group with the exact types of its commands. */
export type Catalog = typeof GROUPS;

export const CATALOG = GROUPS as unknown as Group[];
export const COMMANDS = new Map<string, Command>(CATALOG.flatMap(({ commands }) => Object.entries(commands)));
