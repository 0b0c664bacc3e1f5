// What `mod.rs` gives to each of these scripts, and the types that they share.

declare namespace Formats {
  interface Host {
    /** What the script of this name returns. It runs once. */
    load(name: string): any;
    /** The line of `facts.txt` in a section that is for a name, in any case. */
    line(section: string, name: string): string | undefined;
    /** The machine's time zone, if it says. */
    localZone(): string | undefined;
    defaultLocale(): string;
    getCanonicalLocales(locales: unknown): string[];
    PluralRules: typeof Intl.PluralRules;
    ZonedDateTime: new (nanoseconds: bigint, zone: string) => { offsetNanoseconds: number };
  }

  type Part = { type: string; value: string };
  type Options = Record<string, any>;
  /** A template in which `#` is the number, or one for each plural category. */
  type Words = string | Record<string, string>;
  /** The number `digits * 10 ** exponent`. */
  type Decimal = { isNegative: boolean; digits: bigint; exponent: number };
  /** The digits to be shown on each side of the point. */
  type Shown = { whole: string; fraction: string };
}
