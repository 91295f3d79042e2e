import { beforeAll } from 'bun:test';
import { rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { aptInstall } from '../scripts/setup.ts';
import { exec, fromDebian } from './support/install.ts';
import { jobs, PASSWORD } from './support/jobs.ts';
import { freePort, servers } from './support/servers.ts';

const { dir, start } = servers();
const host = `127.0.0.1:${freePort()}`;
const url = `http://${host}`;
const site = join(dir, 'site');
const socket = join(dir, 'db.sock');
const MARIADB = '/usr/sbin/mariadbd';

const sql = (query: string): Promise<string> =>
  exec(['mariadb', '--no-defaults', `--socket=${socket}`, '--skip-column-names', '--raw', '--execute', query]);

const CONFIG = `<?php
define('DB_NAME', 'wp');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:${socket}');
define('WP_HOME', '${url}');
define('WP_SITEURL', '${url}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
function wp_mail() { return true; }
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`;

const INSTALL = `define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '${host}';
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';
wp_install('Engines', 'ada', 'ada@example.test', false, '', '${PASSWORD}');
update_option('show_avatars', 0);
update_option('permalink_structure', '');
wp_create_category('Notes');
foreach (['Looms', 'Cards', 'Gears'] as $day => $title)
  wp_insert_post(['post_title' => $title, 'post_status' => 'publish', 'post_author' => 1, 'post_date' => "2020-01-1$day"]);`;

beforeAll(async () => {
  const hasMysqli = Bun.which('php') && (await exec(['php', '-m'])).includes('mysqli');
  if (!hasMysqli || !Bun.which(MARIADB) || !Bun.which('mariadb'))
    aptInstall(['php-cli', 'php-mysql', 'mariadb-server-core', 'mariadb-client-core']);
  const packages = [
    'wordpress',
    'wordpress-theme-twentytwentythree',
    'libjs-underscore',
    'libjs-cropper',
    'php-getid3',
  ];
  const root = await fromDebian(...packages);
  // Apache's file is a link into /etc.
  rmSync(join(root, 'usr/share/wordpress/.htaccess'), { force: true });
  await exec(['cp', '-RL', join(root, 'usr/share/wordpress'), site]);
  writeFileSync(join(site, 'wp-config.php'), CONFIG);
  const database = [`--datadir=${dir}`, `--socket=${socket}`, `--user=${userInfo().username}`];
  await start([MARIADB, '--no-defaults', '--skip-networking', '--skip-grant-tables', ...database], {
    ready: () => sql('select 1'),
  });
  await start(['php', '-S', host, '-t', site], { ready: `${url}/readme.html`, env: { PHP_CLI_SERVER_WORKERS: '4' } });
});

const { job } = jobs(async () => {
  await sql('drop database if exists wp; create database wp');
  await exec(['php', '-r', INSTALL], { cwd: site });
});

const signIn = (path: string, until: string): string[] => [
  `open ${url}/wp-admin/${path}`,
  `fill "Username or Email Address" ada Password ${PASSWORD} --submit --until "${until}" --timeout 2m`,
];
job('WordPress: write a post in the block editor', {
  steps: [
    ...signIn('post-new.php', 'Welcome to the block editor'),
    'click "Close dialog"',
    'fill "Add title" "On engines"',
    'click Categories',
    'check Notes',
    'click "Add default block"',
    'type "First line."',
    'press Enter',
    'type "Second line."',
    'click Publish',
    `click '[aria-label="Editor publish"] >> role=button:Publish' --nth 0 --until "is now live"`,
  ],
  async result() {
    const row = await sql(`select post_status, group_concat(name), post_content from wp.wp_posts
      join wp.wp_term_relationships on object_id = ID join wp.wp_terms on term_id = term_taxonomy_id
      where post_title = 'On engines'`);
    const [status, categories, content = ''] = row.split('\t');
    return { status, categories, paragraphs: content.match(/<p>.*<\/p>/g) };
  },
  expected: { status: 'publish', categories: 'Notes', paragraphs: ['<p>First line.</p>', '<p>Second line.</p>'] },
});

job('WordPress: rename one post and trash another from the list', {
  steps: [
    ...signIn('edit.php', 'Looms'),
    'click "Quick Edit" --in Cards',
    'fill Title "Punched cards"',
    'select Status Draft',
    'click Update',
    'check "Select Gears"',
    'select "Select bulk action" "Move to Trash" --nth 0',
    'click Apply --nth 0',
  ],
  result: () =>
    sql(
      `select post_title, post_status from wp.wp_posts where post_type = 'post' and post_date < '2021-01-01' order by ID`,
    ),
  expected: 'Looms\tpublish\nPunched cards\tdraft\nGears\ttrash\n',
});
