import type { Settings } from '../../config/flags.ts';
import { toPagehandError, usageError } from '../../base/errors.ts';
import { refIn } from '../../protocol/target.ts';
import { Network } from '../network/network.ts';
import type { Vault } from './vault.ts';
import { arg } from '../../command/args.ts';
import { type BaseContext, command } from '../../command/define.ts';

const nameArg = () => ({ name: arg.text() });

const mcpRefusal = ({ reveal }: Settings): string | undefined =>
  reveal ? '--reveal could show a stored password' : undefined;

async function vaultOf({ paths, task }: BaseContext): Promise<Vault> {
  const { Vault } = await import('./vault.ts');
  return new Vault(paths.home, task);
}

async function describe(
  vault: Vault,
  name: string,
): Promise<{ name: string; url: string; username: string; until?: string; hasTotp?: true }> {
  const { url, username, until, totp } = await vault.open(name);
  return { name, url, username, until, hasTotp: totp === undefined ? undefined : true };
}

export const authCommands = {
  'auth save': command({
    summary: 'Keep a username and password, encrypted, for auth login.',
    details:
      'The key is in the system keychain, or in a private file where there is none. An --until is kept, as the proof that auth login waits for.',
    scope: 'none',
    effect: 'act',
    mcpRefusal,
    publicKeys: ['key'],
    input: () => ({
      ...nameArg(),
      url: arg.url().describe('The sign-in page. The password is entered on its origin only'),
      username: arg.text().min(1, 'is empty'),
      password: arg.secret().optional(),
      passwordStdin: arg.switch().describe("Read the password from stdin, which keeps it out of the shell's history"),
      totp: arg.secret().optional().describe('The key for one-time codes, or its otpauth:// address'),
    }),
    positional: ['name'],
    examples: [
      'shop --url shop.example.com/login --username ada --password-stdin',
      'shop --url shop.example.com/login --username ada --password-stdin --until "Your orders"',
    ],
    check({ url, password, passwordStdin = false }) {
      if (!/^https?:/.test(url)) throw usageError('--url needs an http or https address');
      if ((password !== undefined) === passwordStdin)
        throw usageError('auth save needs either --password or --password-stdin');
    },
    async run({ name, url, username, password: given, totp: key }, context) {
      const totp = key === undefined ? undefined : String((await import('./totp.ts')).parseTotp(key));
      const password = given ?? (await context.files.readText('-')).replace(/[\r\n]+$/, '');
      if (!/^[^\r\n]+$/.test(password)) throw usageError(password ? 'a password is one line' : 'the password is empty');
      const { until } = context.settings;
      if (until !== undefined && (!until.trim() || refIn(until)))
        throw usageError('a saved --until is text or a selector; a ref ends with its page');
      const vault = await vaultOf(context);
      const place = await vault.save(name, { url, username, password, totp, until });
      return { name, origin: new URL(url).origin, key: place === 'file' ? vault.keys.path : 'the system keychain' };
    },
    text: ({ name, origin, key }) => `saved ${name} for ${origin}; the key is in ${key}`,
  }),
  'auth login': command({
    summary: 'Open a saved sign-in page, fill it in and send it, and say whether it worked.',
    details:
      'It succeeds only on proof: the site grants what it refuses to a stranger, or --until holds. It handles forms of one step or two and a one-time code, and stops if the page or the form leads to another origin.',
    scope: 'tab',
    effect: 'act',
    typesStoredPassword: true,
    autoStart: true,
    input: nameArg,
    positional: ['name'],
    examples: ['shop', 'shop --until "Your orders"'],
    async run({ name }, context) {
      const { page, tab, session, settle, settings } = context;
      const signIn = await (await vaultOf(context)).open(name);
      const { Login } = await import('./login.ts');
      const own = page.with({ frame: undefined, in: undefined, nth: undefined });
      const until = settings.until ?? signIn.until;
      const evidence = await new Login(own, { ...signIn, until }, session.use(Network), settle).run();
      return { username: signIn.username, url: tab.url, evidence };
    },
    text: ({ username, evidence }) => `signed in as ${username}: ${evidence}`,
  }),
  'auth list': command({
    summary: 'List the saved sign-ins.',
    scope: 'none',
    effect: 'read',
    mcpRefusal,
    async run(_, context) {
      const vault = await vaultOf(context);
      const orError = (name: string) =>
        describe(vault, name).catch((error: unknown) => ({ name, error: toPagehandError(error).message }));
      return Promise.all(vault.store.names.map(orError));
    },
    text: (all) =>
      all
        .map((each) => `${each.name}: ${'error' in each ? each.error : `${each.username} at ${each.url}`}`)
        .join('\n') || 'no saved sign-ins',
  }),
  'auth show': command({
    summary: 'Show a saved sign-in. The password and the key for codes are never shown, even with --reveal.',
    scope: 'none',
    effect: 'read',
    mcpRefusal,
    input: nameArg,
    positional: ['name'],
    run: async ({ name }, context) => describe(await vaultOf(context), name),
    text: ({ name, url, username, until, hasTotp }) =>
      `name: ${name}\nurl: ${url}\nusername: ${username}${until ? `\nuntil: ${until}` : ''}${hasTotp ? '\nwith one-time codes' : ''}`,
  }),
  'auth delete': command({
    summary: 'Delete a saved sign-in.',
    scope: 'none',
    effect: 'act',
    mcpRefusal,
    input: nameArg,
    positional: ['name'],
    async run({ name }, context) {
      (await vaultOf(context)).store.delete(name);
      return { deleted: name };
    },
    text: ({ deleted }) => `deleted the sign-in ${deleted}`,
  }),
};
