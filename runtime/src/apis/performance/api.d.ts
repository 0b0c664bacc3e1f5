interface ResourceTiming {
  name: string;
  initiator: string;
  start: number;
  end: number;
  isTimingAllowed: boolean;
  status: number;
  size: number;
  contentType: string;
}

interface TimelineEntry {
  name: string;
  entryType: string;
  startTime: number;
  duration: number;
  toJSON(): object;
}

interface Host {
  ownPerformance(): Performance;
  /** Those that have come since the last call. From the first call on, the host calls `takeInLoads` for each. */
  takeResourceTimings(): ResourceTiming[];
  navigationTiming(): ResourceTiming & { type: string; redirectCount: number };
  /** By the name of its attribute. It is 0 until it has come. */
  milestoneTime(name: string): number;
  hasLoaded(): boolean;
}

interface Internal {
  entryClasses: {
    PerformanceEntry: new (name: string, entryType: string, startTime: number, duration: number) => TimelineEntry;
  };
  /** With no timing, it is the document's. */
  entryForLoad(timing?: ResourceTiming): TimelineEntry;
}
