// Weft stores no credentials. These rules keep them out of settings and locations, and hide those in Spark's log.
const SECRET_WORDS =
  'secret|passw(?:or)?d|passphrase|pwd|token|credential|signature|authorization|(?:access|account|private|api|shared|encryption)[._-]?key';
const SECRET_NAME = new RegExp(`${SECRET_WORDS}|(?:^|[._-])(?:sas|sig|pass)(?:$|[._-])`, 'i');
/** Such a setting says where or how a secret is found, and is not one. */
const POINTER_NAME =
  /(?:provider|provider\.type|file|path|enabled|class|impl|endpoint)$|\.secretKeyRef\.|\.(?:driver|executor)\.secrets\.|pullSecrets$/i;

/** The first group of each is what stays. */
const secretTexts = [
  // In Azure's, IBM's and Oracle's stores, a name before the @ is the container's.
  /((?<![a-z\d+.-])(?!(?:abfss?|wasbs?|oci|cos):\/\/[^/:@\s]+@)[a-z][a-z\d+.-]{0,30}:\/\/)(?:[^/:@\s]*:(?!\d+\/)[^@\s]+|[^/:@\s]+)(?=@)/gi,
  new RegExp(
    `((?:${SECRET_WORDS}|[?&;](?:sig|key))[\\w.-]{0,80}["']?(?:\\s*=\\s*|:\\s+|":))(?:"[^"]*"|'[^']*'|(?:Bearer |Basic )?[^\\s&;,]+)`,
    'gi',
  ),
  /(\bBearer )[\w.~+/=-]{8,}/g,
  /()\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /(PRIVATE KEY-----).+/g,
];
const SHORTEST_SECRET = 6;
const HIDDEN = '(hidden)';

export const WHERE_SECRETS_GO =
  'Weft stores no credentials: give them to Spark in spark-defaults.conf, its environment or a credential provider.';

export function namesSecret(name: string): boolean {
  return SECRET_NAME.test(name) && !POINTER_NAME.test(name);
}

/** `known` are secrets to hide wherever they appear. */
export function hideSecrets(text: string, known: readonly string[] = []): string {
  const plain = known
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  return secretTexts.reduce((rest, pattern) => rest.replace(pattern, `$1${HIDDEN}`), plain);
}

export function holdsSecret(text: string): boolean {
  return hideSecrets(text) !== text;
}
