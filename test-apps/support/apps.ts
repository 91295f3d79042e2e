/** The apps that the benchmark uses too. Each listens on loopback alone, and calls nobody. */
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromConda, fromNpm } from './install.ts';
import type { Start, Stop } from './processes.ts';

/** It serves `dir`/work. */
export async function startJupyterLab(start: Start, dir: string, port: number, token: string): Promise<Stop> {
  const bin = join(await fromConda('jupyterlab=4.6.4'), 'bin');
  const [work, settings] = [join(dir, 'work'), join(dir, '.jupyter/lab/user-settings/@jupyterlab/apputils-extension')];
  for (const folder of [work, settings]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(settings, 'notification.jupyterlab-settings'), '{"fetchNews":"false","checkForUpdates":false}');
  const flags = `--ip=127.0.0.1 --port=${port} --no-browser --allow-root --LabApp.extension_manager=readonly`;
  const env = { PATH: `${bin}:${process.env.PATH}`, JUPYTER_TOKEN: token, SHELL: '/bin/sh' };
  const ready = `http://127.0.0.1:${port}/api`;
  return start([join(bin, 'jupyter-lab'), ...flags.split(' ')], { ready, cwd: work, env });
}

/** It is up once `readyPath` answers with success. */
export async function startNodeRed(
  start: Start,
  dir: string,
  port: number,
  flow: object[],
  readyPath: string,
): Promise<Stop> {
  const red = join(await fromNpm('node-red@4.1.18'), 'node_modules/node-red/red.js');
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    flowFile: 'flows.json',
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  };
  const data = mkdtempSync(join(dir, 'data-'));
  writeFileSync(join(data, 'settings.js'), `module.exports = ${JSON.stringify(settings)};`);
  writeFileSync(join(data, 'flows.json'), JSON.stringify(flow));
  const ready = async (): Promise<boolean> => (await fetch(`http://127.0.0.1:${port}${readyPath}`)).ok;
  return start(['node', red, '--userDir', data], { ready });
}
