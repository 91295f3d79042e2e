import { getters } from '../features/get/commands.ts';
import { evaluation } from '../features/evaluate/commands.ts';
import { actions } from '../features/actions/commands.ts';
import { browsers } from '../features/browsers/commands.ts';
import { consoleGroup } from '../features/console/commands.ts';
import type { Command, Group } from '../command/define.ts';
import { debugging } from '../features/debugger/commands.ts';
import { devServer } from '../features/dev-server/commands.ts';
import { dialog } from '../features/dialogs/commands.ts';
import { emulationGroup } from '../features/emulation/commands.ts';
import { flows } from '../features/flows/commands.ts';
import { gestures } from '../features/actions/gesture-commands.ts';
import { help } from '../features/help/commands.ts';
import { look } from '../features/look/commands.ts';
import { lifecycle } from '../features/sessions/commands.ts';
import { status } from '../features/sessions/status-commands.ts';
import { snapshotGroup } from '../features/snapshot/commands.ts';
import { performanceGroup } from '../features/performance/commands.ts';
import { navigation } from '../features/navigation/commands.ts';
import { network } from '../features/network/commands.ts';
import { screenshots } from '../features/screenshots/commands.ts';
import { auth } from '../features/auth/commands.ts';
import { tabs } from '../features/tabs/commands.ts';
import { webmcp } from '../features/webmcp/commands.ts';
import { wait } from '../features/wait/commands.ts';
import { transfers } from '../features/transfers/commands.ts';
import { intercept } from '../features/intercept/commands.ts';
import { networkWaits } from '../features/network/wait-commands.ts';
import { liveView } from '../features/live-view/commands.ts';
import { scripts } from '../features/scripts/commands.ts';
import { install } from '../features/setup/commands.ts';
import { frontends } from '../features/help/frontends.ts';

/** In the order of the help.  */
const GROUPS = [
  navigation,
  lifecycle,
  snapshotGroup,
  getters,
  evaluation,
  look,
  actions,
  gestures,
  transfers,
  dialog,
  webmcp,
  wait,
  networkWaits,
  devServer,
  tabs,
  network,
  intercept,
  consoleGroup,
  debugging,
  scripts,
  flows,
  liveView,
  screenshots,
  performanceGroup,
  emulationGroup,
  auth,
  status,
  browsers,
  install,
  frontends,
  help,
] as const;

/** Each group with the exact types of its commands. */
export type Catalog = typeof GROUPS;

export const CATALOG = GROUPS as unknown as Group[];
export const COMMANDS = new Map<string, Command>(CATALOG.flatMap(({ commands }) => Object.entries(commands)));
