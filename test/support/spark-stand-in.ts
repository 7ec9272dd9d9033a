// Plays spark-submit, with no Spark. The setting spark.act says how it behaves, and spark.diary where it leaves its
// arguments and process ids. In its models, every user likes the items in falling order of their codes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { resultMembers, writeZip } from './spark.ts';

const words = process.argv.slice(2);
const setting = (name) => words.find((word) => word.startsWith(`spark.${name}=`))?.replace(/^[^=]*=/, '');
const announce = (event) => console.log(`@weft ${JSON.stringify(event)}`);
const diary = (more) =>
  setting('diary') && writeFileSync(setting('diary'), JSON.stringify({ words, ...more }));

const acts = {
  async succeed() {
    announce({ stage: 'Training with MLlib', fraction: 0.5 });
    await writeZip('result.zip', resultMembers(JSON.parse(readFileSync('job.json', 'utf8'))));
  },
  async hang() {
    const stubborn = "process.on('SIGTERM', () => {}); console.log('ready'); setInterval(() => {}, 1000)";
    const child = spawn(process.execPath, ['-e', stubborn]);
    await once(child.stdout, 'data');
    diary({ pids: [process.pid, child.pid] });
    announce({ stage: 'Training with MLlib', fraction: 0.4 });
    await sleep(120_000);
  },
  fail() {
    console.error(
      `INFO Signing in with ${process.env.STORE_SECRET_KEY ?? 'a key'} as s3a://ann:hunter22@bucket/x`,
    );
    console.error('java.lang.OutOfMemoryError: Java heap space <img src=x>\n\tat a.Frame(Frame.java:1)');
    announce({ failure: 'Job aborted: password=hunter22 was refused', refused: false });
    process.exitCode = 1;
  },
  refuse() {
    announce({ failure: 'It has no column "who".', refused: true });
    process.exitCode = 1;
  },
  crash() {
    console.error('JAVA_HOME is not set');
    process.exitCode = 3;
  },
  forget() {},
};
diary();
await acts[setting('act') ?? 'succeed']();
