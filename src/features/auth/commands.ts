import { Visits } from './storage/visits.ts';
import { group } from '../../command/define.ts';
import { authCommands } from './vault-commands.ts';
import { cookieCommands } from './cookies/commands.ts';
import { passkeyCommands } from './passkeys/commands.ts';
import { stateCommands } from './state/commands.ts';
import { storageCommands } from './storage/commands.ts';

export const auth = group({
  title: 'Sign-ins',
  features: [Visits],
  commands: { ...cookieCommands, ...storageCommands, ...stateCommands, ...authCommands, ...passkeyCommands },
});
