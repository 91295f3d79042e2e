import { Visits } from '../devtools/storage/visits.ts';
import { group } from './define.ts';
import { authCommands } from './signins/auth.ts';
import { cookieCommands } from './signins/cookies.ts';
import { stateCommands } from './signins/state.ts';
import { storageCommands } from './signins/storage.ts';

export const signins = group({
  title: 'Sign-ins',
  features: [Visits],
  commands: { ...cookieCommands, ...storageCommands, ...stateCommands, ...authCommands },
});
