interface Host {
  atViewTransitionStage(steps: (time: number) => Steps): void;
  isHidden(): boolean;
  /** Keeps the page's picture, if anyone sees it. */
  captureOldState(): void;
  /** While it is suppressed, the document sits frames out. */
  suppressRendering(isSuppressed: boolean): void;
  /** In milliseconds, as the page's sheets have it. */
  viewTransitionDuration(): number;
  /** At 1 the old picture is dropped. */
  fadeOldState(progress: number): void;
}
