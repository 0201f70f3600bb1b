import type { ApiTable } from './table.js';

export const PHP: ApiTable = {
  leadingArguments: 1,
  specials: {
    environment: '$_ENV $_SERVER',
    arguments: '$argv',
    stdin: 'STDIN',
    script: '__FILE__',
    scriptFolder: '__DIR__',
    separator: 'DIRECTORY_SEPARATOR',
  },
  calls: {
    delete: 'unlink',
    move: 'rename',
    copy: 'copy',
    read: 'file_get_contents file parse_ini_file',
    show: 'readfile',
    write: 'file_put_contents',
    open: 'fopen',

    run: 'system passthru',
    capture: '` exec shell_exec popen proc_open',
    evaluate: 'eval',
    openSqlite: 'SQLite3 PDO',
    sql: '#{exec,query,prepare}',

    send: 'curl_init curl_setopt curl_exec fsockopen',
    print: 'echo print print_r var_dump var_export printf die',
    writeTo: 'fwrite fputs',

    absolute: 'realpath',
    parent: 'dirname',
    baseName: 'basename',
    currentFolder: 'getcwd',
    changeFolder: 'chdir',
    systemTemp: 'sys_get_temp_dir',
    scratch: 'tempnam tmpfile',
    glob: 'glob',
    names: 'scandir',

    asText: 'trim escapeshellarg',
    carry:
      'json_encode json_decode base64_encode base64_decode urlencode http_build_query fread fgets stream_get_contents',
    listOf: 'array',
    variable: 'getenv',
    format: 'sprintf',
    joinWith: 'implode',
  },
};
