import { DomainGuard } from '../guards/domain-guard.ts';
import { z } from 'zod';
import { ignoring, PagehandError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Cloud } from '../../launch/cloud/cloud.ts';
import { chooseBrowser, OTHER_BROWSER } from '../../launch/local/find-browser.ts';
import { arg } from '../../command/args.ts';
import { type BaseContext, command, group, type Middleware } from '../../command/define.ts';

const MAX_DOMAINS = 40;

async function cloudOf({ settings, caller, task }: BaseContext, provider = settings.provider): Promise<Cloud> {
  const cloud = new (await import('../../launch/cloud/cloud.ts')).Cloud(provider, caller.env, task.signal);
  task.waitingFor = `${cloud.name} to answer`;
  return cloud;
}

const leases = () => import('../../launch/cloud/leases.ts');
const profiles = () => import('../../launch/local/local-profiles.ts');
const requestOf = ({ settings, caller, paths, task }: BaseContext) => ({ settings, env: caller.env, paths, task });
const lines = (rows: (string | undefined)[][], none: string): string =>
  rows.map((row) => row.filter(Boolean).join(' ')).join('\n') || none;

/** `--tab` may name a tab of the user's that we have yet to attach to. All that follows then finds it like any other. */
export const reachNamedTab: Middleware = async ({ command: { scope } }, { host, settings, task }, next) => {
  const browser = host?.current?.browser;
  if (browser?.endpoint.attached && settings.tab !== undefined && scope !== 'daemon')
    await browser.reach(settings.tab, task).catch(ignoring('no-tab'));
  return next();
};

export const browsers = group({
  title: 'Browsers',
  features: [DomainGuard],
  commands: {
    doctor: command({
      summary: 'Check the runtime, folders, browser, endpoint and daemon.',
      details: 'It starts the browser for a moment. Each failed check has a remedy, and the exit code is then 1.',
      scope: 'none',
      inClient: true,
      effect: 'read',
      run: async (_, context) => (await import('../../launch/doctor.ts')).examine(requestOf(context), context.caller),
      text: (findings) =>
        findings
          .map(
            ({ check, ok, detail, remedy }) =>
              `${ok ? 'ok  ' : 'FAIL'} ${check}: ${detail}${remedy ? `\n     next: ${remedy}` : ''}`,
          )
          .join('\n'),
      failure(findings) {
        const failed = findings.filter(({ ok }) => !ok);
        const cause = `${plural(failed.length, 'check')} failed: ${failed.map(({ check }) => check).join(', ')}`;
        return failed[0] && new PagehandError('unhealthy', cause, failed[0].remedy);
      },
    }),
    'find-chrome': command({
      summary: 'The path of the browser that a session would start.',
      scope: 'none',
      effect: 'read',
      bare: true,
      run(_, { settings, caller, paths }) {
        const found = chooseBrowser(settings, caller.env, paths.home);
        if (!found) throw new PagehandError('no-browser', 'found no Chrome, Chromium, Edge or Brave', OTHER_BROWSER);
        return found;
      },
    }),
    'cloud start': command({
      summary: 'Start a browser on a provider, to run until cloud stop.',
      details:
        "The JSON's fields go into the provider's create call. For a browser that ends with the session, use --provider with open. Attach to it with --cdp cloud:<id>.",
      scope: 'none',
      inClient: true,
      effect: 'act',
      timeout: 90_000,
      input: () => ({ options: arg.json(z.record(z.string(), z.unknown(), 'needs a JSON object')).optional() }),
      positional: ['options'],
      usage: '[json]',
      examples: ['--provider steel', `'{"proxyCountryCode":"de"}'`],
      async run({ options }, context) {
        const { profile, reveal } = context.settings;
        const [cloud, { startLasting }, { withoutSecrets }] = await Promise.all([
          cloudOf(context),
          import('../../launch/cloud/rent.ts'),
          import('../../launch/connect.ts'),
        ]);
        const order = { options, profile: profile && (await cloud.profileId(profile)) };
        const lease = await startLasting(cloud, order, requestOf(context));
        const shown = (url: URL | null): string | undefined =>
          url ? (reveal ? url.href : withoutSecrets(url)) : undefined;
        return {
          id: lease.id,
          provider: cloud.name,
          cdpUrl: shown(cloud.address(lease).url),
          liveUrl: shown(URL.parse(lease.liveUrl ?? '')),
        };
      },
      text: ({ id, provider, cdpUrl, liveUrl }) =>
        [
          `started ${id} on ${provider} at ${cdpUrl}`,
          ...(liveUrl ? [`live view ${liveUrl}`] : []),
          `use it with --cdp cloud:${id}; it runs until: pagehand cloud stop ${id}`,
        ].join('\n'),
    }),
    'cloud list': command({
      summary: 'The browsers that are running on a provider.',
      scope: 'none',
      inClient: true,
      effect: 'read',
      async run(_, context) {
        const cloud = await cloudOf(context);
        const running = await cloud.running();
        if (running) return running;
        context.note(`${cloud.name} has no list, so these are the ones that were started here and not stopped`);
        const kept = (await leases()).keptLeases(context.paths.home).filter(({ provider }) => provider === cloud.name);
        return kept.map(({ id }) => ({ id, status: undefined, started: undefined }));
      },
      text: (running) =>
        lines(
          running.map(({ id, status, started }) => [id, status, started && `since ${started}`]),
          'no browser is running',
        ),
    }),
    'cloud stop': command({
      summary: 'Stop a browser on a provider.',
      scope: 'none',
      inClient: true,
      effect: 'act',
      input: () => ({ id: arg.text() }),
      positional: ['id'],
      async run({ id }, context) {
        const { home } = context.paths;
        const { keptLease, dropLease } = await leases();
        const kept = keptLease(home, id);
        const cloud = await cloudOf(context, kept?.provider);
        // One that was started here may have expired since. Any other id that the provider does not know is a mistake.
        await (kept ? cloud.release(kept) : cloud.stop({ id }));
        dropLease(home, id);
        return { id, provider: cloud.name };
      },
      text: ({ id, provider }) => `stopped ${id} on ${provider}`,
    }),
    'cloud profiles': command({
      summary: 'The profiles that a provider keeps, for --profile.',
      scope: 'none',
      inClient: true,
      effect: 'read',
      run: async (_, context) => (await cloudOf(context)).profiles(),
      text: (all) =>
        lines(
          all.map(({ id, name, domains }) => [id, name && JSON.stringify(name), domains && domainsText(domains)]),
          'there are no profiles',
        ),
    }),
    'local-profiles': command({
      summary: "The profiles of this machine's Chrome, Chromium, Edge and Brave.",
      scope: 'none',
      effect: 'read',
      run: async (_, { caller, note }) => (await profiles()).localProfiles(caller.env, undefined, note),
      text: (all) =>
        lines(
          all.map(({ browser, name, folder }) => [browser, JSON.stringify(name), `(${folder})`]),
          'no browser on this machine has a profile',
        ),
    }),
    'sync-profile': command({
      summary: "Copy a local profile's cookies into a cloud profile.",
      details:
        'They go into the cloud profile of the same name, which is made if need be. The local profile is only read. Storage and cookies without an expiry are not copied. Nor are cookies that cannot be decrypted, as with Chrome on Windows: for those, use --auto-connect and state save. Steel and Browserbase cannot find a profile by name, so there it makes a new one.',
      scope: 'none',
      inClient: true,
      effect: 'act',
      timeout: 120_000,
      input: () => ({
        name: arg.text(),
        browser: arg.text().optional().describe('Whose profile it is, as local-profiles shows it'),
        domain: z.array(arg.text().min(1, 'is empty')).optional().describe('Only this domain and those under it'),
        cloudProfileId: arg.text().optional().describe('The cloud profile to copy into'),
      }),
      positional: ['name'],
      examples: ['Work --domain github.com'],
      async run({ name, browser, domain = [], cloudProfileId }, context) {
        const { localProfiles, pickProfile } = await profiles();
        const local = pickProfile(localProfiles(context.caller.env, browser, context.note), name);
        const domains = domain.flatMap((each) => each.split(',')).map((each) => each.trim().replace(/^\*\./, ''));
        const job = { local, cloud: await cloudOf(context), into: cloudProfileId, domains };
        return (await import('./sync-profile.ts')).syncProfile(job, requestOf(context));
      },
      text: ({ provider, profile, cookies, domains, unreadable, refused }) =>
        [
          `copied ${plural(cookies, 'cookie')} into the profile ${profile} on ${provider}, for ${domainsText(domains)}`,
          unreadable > 0 && `left out ${plural(unreadable, 'cookie')} that could not be decrypted`,
          refused > 0 && `left out ${plural(refused, 'cookie')} that the cloud browser refused`,
          `use it with --provider ${provider} --profile ${profile}`,
        ]
          .filter(Boolean)
          .join('\n'),
    }),
  },
});

function domainsText(domains: string[]): string {
  const more = domains.length - MAX_DOMAINS;
  return `${domains.slice(0, MAX_DOMAINS).join(', ')}${more > 0 ? ` and ${more} more (--json lists all)` : ''}`;
}
