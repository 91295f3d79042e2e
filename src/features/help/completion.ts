/** Completion scripts. Each holds the same table: the command typed so far, and the words that may follow it. */
import { FLAG_SPECS, kebabCase } from '../../config/flags.ts';
import type { Group } from '../../command/define.ts';
import { listedFlags, signatureOf } from '../../command/signature.ts';

type Table = [typed: string, next: string[]][];

const SCRIPTS = {
  bash: (table: Table, flags: string) => `_pagehand_words() {
  case $1 in
${table.map(([typed, next]) => `    '${typed}') echo '${next.join(' ')}' ;;`).join('\n')}
    *) return 1 ;;
  esac
}
_pagehand() {
  local typed='' word words current=\${COMP_WORDS[COMP_CWORD]}
  for word in "\${COMP_WORDS[@]:1:$((COMP_CWORD - 1))}"; do
    _pagehand_words "\${typed:+$typed }$word" >/dev/null && typed="\${typed:+$typed }$word"
  done
  words=$(_pagehand_words "$typed")
  if [[ $current == -* ]]; then words="$words ${flags}"; else words=$(printf '%s\\n' $(echo $words) | grep -v '^-'); fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _pagehand pagehand`,

  zsh: (table: Table, flags: string): string => `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
autoload -Uz bashcompinit && bashcompinit
${SCRIPTS.bash(table, flags)}`,

  fish: (table: Table, flags: string) => `function __pagehand_words
  switch "$argv"
${table.map(([typed, next]) => `    case '${typed}'\n      string split -n -- ' ' '${next.join(' ')}'; return 0`).join('\n')}
  end
  return 1
end
function __pagehand
  set -l typed
  for word in (commandline -opc)[2..]
    __pagehand_words $typed $word >/dev/null; and set -a typed $word
  end
  if string match -q -- '-*' (commandline -ct)
    __pagehand_words $typed; string split -- ' ' '${flags}'
  else
    __pagehand_words $typed | string match -v -- '-*'
  end
end
complete -c pagehand -a '(__pagehand)'`,

  powershell: (table: Table, flags: string) => `Register-ArgumentCompleter -Native -CommandName pagehand -ScriptBlock {
  param($current, $line, $cursor)
  $table = @{
${table.map(([typed, next]) => `    '${typed}' = '${next.join(' ')}'`).join('\n')}
  }
  $typed = ''
  foreach ($word in $line.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor }) {
    if ($table.ContainsKey("$typed $word".Trim())) { $typed = "$typed $word".Trim() }
  }
  -split "$($table[$typed]) ${flags}" | Where-Object { $_.StartsWith($current) -and ($current -or $_[0] -ne '-') }
}`,
};

export function completionScript(shell: keyof typeof SCRIPTS, catalog: Group[]): string {
  const table = new Map<string, Set<string>>();
  const add = (typed: string, next: string[]): unknown =>
    table.set(typed, new Set([...(table.get(typed) ?? []), ...next]));
  for (const [name, command] of catalog.flatMap(({ commands }) => Object.entries(commands))) {
    const words = name.split(' ');
    words.forEach((word, index) => add(words.slice(0, index).join(' '), [word]));
    const choices = signatureOf(command).positional[0]?.[1].choices ?? [];
    const flags = listedFlags(command).map(([key]) => `--${kebabCase(key)}`);
    add(name, [...choices.filter((choice) => /^[\w-]+$/.test(choice)), ...flags]);
  }
  const globalFlags = FLAG_SPECS.map(([name]) => `--${kebabCase(name)}`).join(' ');
  return SCRIPTS[shell](
    [...table].map(([typed, next]) => [typed, [...next]]),
    globalFlags,
  );
}
