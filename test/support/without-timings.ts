/** A copy without the fields that hold seconds, which differ from one run to the next. */
export function withoutTimings(value) {
  return JSON.parse(JSON.stringify(value, (key, field) => (/seconds$/i.test(key) ? undefined : field)));
}
