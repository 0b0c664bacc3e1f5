// Prints local times round the changes of the clocks, for comparison with Node in the same zone.
const days = [[2026, 2, 8], [2026, 2, 29], [2026, 3, 5], [2026, 9, 4], [2026, 9, 25], [2026, 10, 1], [2018, 10, 4]];
for (const [year, month, day] of [...days, [2011, 11, 30], [12026, 6, 1]]) {
  for (let hour = -12; hour < 14; hour++) {
    const made = new Date(year, month, day, hour, 15);
    const noon = () => new Date(year, month, day, 12);
    const parsed = Date.parse(`${month + 1}/${day}/${year} ${Math.abs(hour)}:15`);
    const moved = [noon().setHours(hour, 15), new Date(made).setDate(day + 1), new Date(made).setMinutes(75)];
    console.log([+made, parsed, ...moved, new Date(NaN).setFullYear(year, month, day)].join());
  }
}
const edge = new Date(8.64e15);
console.log([edge.setMilliseconds(-1), edge.setHours(NaN), edge.setHours(1), +new Date(NaN, 1), new Date(0).setYear(99)].join());
console.log(String(new Date(Date.UTC(2001, 6, 15))).includes('Moscow Standard'));
