import { CaromError } from "./error.js";

type Content<T, K extends string> = T extends Record<K, infer C> ? C : never;

/** What a variant holds, which must be the one called `name`. */
export function expect<T, K extends string>(name: K, variant: T): Content<T, K> {
  if (typeof variant !== "object" || variant === null || !(name in variant)) {
    throw new CaromError("malformed", `the server's answer has no ${name}`);
  }
  return (variant as Record<K, Content<T, K>>)[name];
}
