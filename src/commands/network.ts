import { usageError } from '../core/errors.ts';
import { Network } from '../devtools/network/network.ts';
import { RequestReports } from '../devtools/network/report.ts';
import { group } from './define.ts';
import { exportCommands } from './network/exports.ts';
import { requestCommands } from './network/requests.ts';

const MOST_NAVIGATIONS = 25;

export const network = group({
  title: 'Network',
  features: [Network, RequestReports],
  commands: { ...requestCommands, ...exportCommands },
  around({ settings: { keepNavigations = 1 } }, _, next) {
    if (keepNavigations >= 1 && keepNavigations <= MOST_NAVIGATIONS) return next();
    throw usageError(`--keep-navigations is from 1 to ${MOST_NAVIGATIONS}, not ${keepNavigations}`);
  },
});
