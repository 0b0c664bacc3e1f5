// What the files of this folder export for one another.

interface EffectState extends Pick<KeyframeEffect, 'target' | 'getComputedTiming'> {
  /** It is called whenever script changes the effect. */
  watcher?: () => void;
  /** Sets the time of the effect, and returns the values that it then gives properties. */
  _sample(time: number, rate: number, underlying?: (property: string) => string): Record<string, string>;
}

interface Internal {
  cssAnimations(withPseudoElements: boolean): { effect: { target: Element } }[];
  parseEasing(text: string): (progress: number) => number;
  spread(offsets: number[]): number[];
  /** Undefined if we know of nothing between them. */
  interpolate(from: string, to: string, progress: number): string | undefined;
}
