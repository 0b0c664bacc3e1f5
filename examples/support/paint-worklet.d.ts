// TypeScript's own declarations lack the paint worklet.

declare function registerPaint(name: string, painter: new () => object): void;

declare namespace CSS {
  const paintWorklet: Worklet;
}
