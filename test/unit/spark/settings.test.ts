import { existsSync, readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { urlProblem } from '../../../electron/common/spark/location.ts';
import { hideSecrets } from '../../../electron/common/spark/secrets.ts';
import { settingsProblem } from '../../../electron/common/spark/settings.ts';
import { Engine } from '../../../electron/engine/api/engine.ts';
import { Project } from '../../../electron/engine/project/project.ts';
import { Dispatcher } from '../../../electron/main/desk/dispatcher.ts';
import { writeStandIn } from '../../support/spark.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';
import { apiOf } from '../../../electron/engine/api/api.ts';

const SECRET = 'hunter22';

describe('secrets', () => {
  it.each([
    `spark.hadoop.fs.s3a.secret.key=${SECRET}`,
    `spark.hadoop.fs.s3a.access.key=${SECRET}`,
    `spark.hadoop.fs.azure.account.key.store.dfs.example=${SECRET}`,
    `spark.hadoop.fs.azure.sas.box.store.example=${SECRET}`,
    `spark.ssl.keyStorePassword=${SECRET}`,
    `spark.kubernetes.authenticate.oauthToken=${SECRET}`,
    `spark.executorEnv.AWS_SECRET_ACCESS_KEY=${SECRET}`,
    `spark.driver.extraJavaOptions=-Dtrust.password=${SECRET}`,
    `spark.jars=https://ann:${SECRET}@repo.example/a.jar`,
    `spark.sql.catalog.db.url=jdbc:postgresql://db.example/a?user=ann&password=${SECRET}`,
    `${SECRET}`,
  ])('refuses the setting %s without repeating it', (setting) => {
    expect(settingsProblem({ conf: [setting] })).toMatch(/holds a secret|not of the form/);
    expect(settingsProblem({ conf: [setting] })).not.toContain(SECRET);
  });

  it('takes settings that only say where a secret is', () => {
    const conf = [
      'spark.hadoop.fs.s3a.aws.credentials.provider=org.example.Provider',
      'spark.hadoop.hadoop.security.credential.provider.path=jceks://hdfs/user/ann/keys.jceks',
      'spark.kubernetes.driver.secretKeyRef.TOKEN=store:token',
      'spark.kerberos.keytab=/etc/ann.keytab',
      'spark.app.name=Ratings of "May"; $(date)',
    ];
    expect(settingsProblem({ master: 'k8s://https://cluster.example:443', conf })).toBeUndefined();
  });

  it.each(['--jars', 'local[0]', 'my cluster', `spark://ann:${SECRET}@host.example:7077`])(
    'refuses the master %s',
    (master) => {
      expect(settingsProblem({ master, conf: [] })).toMatch(/^The master/);
    },
  );

  it('tells locations that hold one from those that only look so', () => {
    for (const url of [
      `s3a://ann:${SECRET}@bucket/a`,
      's3a://id:ab/cd+ef@bucket/a',
      `https://${SECRET}@host.example/a`,
      `abfss://box@store.example/a?sv=1&sig=${SECRET}`,
      `wasb://ann:${SECRET}@store.example/a`,
    ])
      expect(urlProblem(url), url).toContain('holds a secret');
    for (const url of [
      'abfss://box@store.example/a',
      'hdfs://name.example:8020/ann@home/day=1/part-?.csv',
      'file:///data/tokens.csv',
    ])
      expect(urlProblem(url), url).toBeUndefined();
    for (const url of ['/data/a.csv', 'C:/data/a.csv', 'hdfs:///a\nb'])
      expect(urlProblem(url)).toContain('begins with a scheme');
  });

  it('hides them in a log, and leaves the rest', () => {
    for (const line of [
      `fs.s3a.secret.key=${SECRET}`,
      `{"token":"${SECRET}"}`,
      `Authorization: Bearer ${SECRET}`,
      `password: ${SECRET}`,
      `GET /a?X-Amz-Signature=${SECRET}&b=1`,
    ])
      expect(hideSecrets(line)).not.toContain(SECRET);
    expect(hideSecrets(`using ${SECRET}.`, [SECRET])).toBe('using (hidden).');
    const plain = 'INFO Executor: Fetching spark://127.0.0.1:4040/files/job.py with timestamp 1';
    expect(hideSecrets(plain)).toBe(plain);
  });
});

describe("the window's Spark settings", () => {
  const at = useTemporaryFolder();
  let engine, dialogs, dispatcher;
  const start = () =>
    new Dispatcher(apiOf(engine), { dialogs, userDataFolder: at(), showDocument() {} }, () => {});
  beforeEach(() => {
    engine = new Engine(Project.create(at()));
    dialogs = { shown: [], pressed: 0, open: async () => dialogs.chosen };
    dialogs.message = async ({ detail }) => (dialogs.shown.push(detail), dialogs.pressed);
    dispatcher = start();
  });
  afterEach(() => engine.close());

  it("take a program from the system's dialog alone, and are remembered", async () => {
    const program = writeStandIn(at());
    dispatcher.openFiles([program]);
    expect((await dispatcher.handle('spark.configure', { conf: [], program })).failure.message).toContain(
      'not valid',
    );
    await dispatcher.handle('devices.changeSettings', { program, spark: { program } });
    expect((await start().handle('spark.settings')).value).toEqual({ conf: [] });

    dialogs.chosen = [import.meta.filename];
    expect((await dispatcher.handle('spark.chooseProgram')).failure.message).toContain('not a program');
    dialogs.chosen = [program];
    await dispatcher.handle('spark.chooseProgram');
    expect((await start().handle('spark.settings')).value).toEqual({ conf: [], program });
  });

  it('need a confirmation for anything but the size of a job', async () => {
    const sizes = { master: 'local[2]', conf: ['spark.driver.memory=4g'] };
    expect((await dispatcher.handle('spark.configure', sizes)).value).toEqual(sizes);
    expect(dialogs.shown).toEqual([]);
    const weighty = { master: 'yarn', conf: [...sizes.conf, 'spark.pyspark.python=/opt/python'] };
    expect((await dispatcher.handle('spark.configure', weighty)).value).toEqual(sizes);
    expect(dialogs.shown[0]).toMatch(/Master: yarn\nspark.pyspark.python=\/opt\/python$/);
    dialogs.pressed = 1;
    const padded = { conf: [`spark.app.name=${' '.repeat(3000)}`, ...weighty.conf] };
    expect((await dispatcher.handle('spark.configure', padded)).failure.message).toContain('at once');
    expect((await dispatcher.handle('spark.configure', weighty)).value).toEqual(weighty);
    expect(JSON.parse(readFileSync(at('spark.json'), 'utf8'))).toEqual(weighty);
  });

  it('keep no secret, in a setting or in a location', async () => {
    dialogs.pressed = 1;
    const location = { url: `s3a://ann:${SECRET}@bucket/a`, format: 'csv' };
    for (const [name, input] of [
      ['spark.configure', { conf: [`spark.authenticate.secret=${SECRET}`] }],
      ['spark.addLocation', { kind: 'graph', location }],
    ]) {
      expect((await dispatcher.handle(name, input)).failure.message).toContain('stores no credentials');
    }
    expect([existsSync(at('spark.json')), engine.project.contents.datasets]).toEqual([false, []]);
  });
});
