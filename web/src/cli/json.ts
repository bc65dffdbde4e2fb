// The command's JSON has its keys in snake case, where the core's records have camel case.

export const snakeCase = (key: string) =>
  key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function withSnakeCaseKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [snakeCase(key), item]));
}

/** For a record whose keys are all ours, and none a model's. */
export const recordJson = (record: object) => JSON.stringify(record, withSnakeCaseKeys);
