import type { ApiTable } from './table.js';

export const JAVASCRIPT: ApiTable = {
  leadingArguments: 1,
  normalise: (name) =>
    name
      .replace(/^(node:|npm:|(globalThis|global)\.)/, '')
      .replace(/^(fs-extra|graceful-fs)\b/, 'fs')
      .replace(/^bun(?=$|\.)/, 'Bun')
      .replace(/[./](promises|default|posix)\b|Sync$|\.sync$/g, ''),
  specials: {
    environment: 'process.env Bun.env Deno.env import.meta.env',
    arguments: 'process.argv Bun.argv',
    stdin: 'process.stdin Bun.stdin Deno.stdin',
    script: '__filename import.meta.filename',
    scriptFolder: '__dirname import.meta.{dirname,dir}',
    separator: 'path.sep',
    interpreter: 'process.execPath',
    import: 'require import process.getBuiltinModule',
  },
  properties: { same: '#name', describe: '#{length,size,status,statusCode,ok}' },
  calls: {
    delete: 'fs.{rm,unlink} Deno.remove Path#{delete,unlink}',
    deleteTree: 'fs.{remove,emptyDir}',
    deleteMatches: 'rimraf rimraf.rimraf del del.{deleteAsync,delete} shelljs.rm',
    deleteFolder: 'fs.rmdir',
    move: 'fs.{rename,move} Deno.rename',
    copy: 'fs.{copyFile,cp,copy} Deno.copyFile',
    read: 'fs.{readFile,createReadStream,readJson,openAsBlob} Deno.{readTextFile,readFile} Path#{text,json,bytes,arrayBuffer,stream}',
    readDotenv: 'dotenv.config',
    write:
      'fs.{writeFile,createWriteStream,outputFile,writeJson,outputJson} Deno.{writeTextFile,writeFile} Bun.write Path#write',
    append: 'fs.appendFile',
    truncate: 'fs.truncate Deno.truncate',
    open: 'fs.open',

    capture: 'child_process.exec shelljs.exec execa.{execaCommand,$} Bun.$ zx.$ $',
    spawn: 'child_process.{spawn,execFile} Bun.spawn Deno.{run,Command} execa execa.execa',
    evaluate: 'eval Function vm.{runInThisContext,runInNewContext,runInContext,Script,compileFunction}',
    openSqlite: 'better-sqlite3 {sqlite,sqlite3,bun:sqlite}.Database',
    sql: '#{exec,run,all,query,prepare,execute,raw,unsafe,$executeRaw,$executeRawUnsafe,$queryRawUnsafe}',
    dropDatabase: '#dropDatabase',
    flushRedis: '#{flushall,flushAll,flushdb,flushDb}',

    send: `fetch node-fetch undici.{fetch,request} {http,https}.{request,get} http2.connect {net,tls}.{connect,createConnection,Socket}
      dgram.createSocket dns.{lookup,resolve} WebSocket ws XMLHttpRequest axios got {axios,got}.{get,post,put,patch,request,create}`,
    sendDelete: '{axios,got}.delete',
    cloudClient: 'aws-sdk.{S3,EC2,RDS,DynamoDB,Lambda} @aws-sdk/client-s3.S3 @google-cloud/storage.Storage',
    sendOn: '#{post,put,patch,request,send}',
    print: 'console.{log,info,warn,error,debug,dir,table}',
    writeTo: '#{write,end} fs.write',
    pipe: '#pipe stream.pipeline',

    pathObject: 'Bun.file',
    joinAll: 'path.join',
    absolute: 'path.resolve fs.realpath',
    parent: 'path.dirname',
    baseName: 'path.basename',
    home: 'os.homedir',
    currentFolder: 'process.cwd Deno.cwd',
    changeFolder: 'process.chdir Deno.chdir',
    systemTemp: 'os.tmpdir',
    scratch: 'Deno.{makeTempDir,makeTempFile}',
    scratchWithPrefix: 'fs.mkdtemp',
    glob: 'fs.glob glob glob.glob fast-glob globby.globby',
    names: 'fs.{readdir,opendir} Deno.readDir',

    same: 'util.promisify Array.from Set Promise.{all,resolve} Object.freeze sqlite3.verbose #{sort,reverse,flat,toSorted}',
    asText: 'String String.raw path.normalize Buffer.from #toString',
    carry: `JSON.{stringify,parse} Object.{values,assign,fromEntries} util.{inspect,format,parseEnv} btoa atob Buffer.concat
      encodeURIComponent encodeURI URLSearchParams querystring.stringify Blob zlib.gzip dotenv.parse readline.createInterface`,
    describe: '#{includes,startsWith,endsWith,indexOf,has,hasOwnProperty,isFile,isDirectory}',
    keys: 'Object.keys',
    entries: 'Object.entries',
    lookUp: '#get',
    concatenate: '#concat',
    joinItems: '#join',
    slice: '#{slice,substring}',
    trim: '#{trim,trimEnd}',
    split: '#split',
    replace: '#replace',
  },
};
