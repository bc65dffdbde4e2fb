/** The object, with every method of its own and of its members called through `through`. */
export function callingThrough<Target extends object>(
  target: Target,
  through: (call: () => unknown, method: string) => unknown,
): Target {
  return new Proxy(target, {
    get(_target, name) {
      const member = Reflect.get(target, name);
      if (typeof member === "function") {
        return (...parameters: unknown[]) =>
          through(() => member.apply(target, parameters), String(name));
      }
      return typeof member === "object" && member ? callingThrough(member, through) : member;
    },
  });
}
