// A use of each part of the language that has code of ours behind it.
function usesOfTheLanguage(saved) {
  const { Date, Symbol, Uint8Array, Reflect_apply: apply } = saved;
  const MOMENT = 1700000000000;
  const iterableOf = (...items) => ({
    [Symbol.iterator]() {
      let index = 0;
      return { next: () => ({ done: index >= items.length, value: items[index++] }) };
    },
  });

  return {
    async numbers() {
      const money = new saved.Intl_NumberFormat('en-US', { style: 'currency', currency: 'USD' });
      const compact = new saved.Intl_NumberFormat('en-US', { notation: 'compact' });
      const plain = apply(saved.Number_prototype_toLocaleString, 1234.5678, ['de-DE']);
      return [money.format(-1234.565), compact.formatToParts(15300), plain, money.resolvedOptions().locale];
    },
    async dates() {
      const format = new saved.Intl_DateTimeFormat('en-US', { dateStyle: 'full', timeZone: 'Asia/Tokyo' });
      const time = apply(saved.Date_prototype_toLocaleTimeString, new Date(MOMENT), [
        'en-GB',
        { timeZone: 'Europe/Paris' },
      ]);
      return [format.format(MOMENT), format.formatToParts(MOMENT)[0], time];
    },
    async 'lists and relative times'() {
      const relative = new saved.Intl_RelativeTimeFormat('en', { numeric: 'auto' });
      const list = new saved.Intl_ListFormat('en').format(['a', 'b', 'c']);
      return [list, relative.format(-1, 'day'), relative.format(3, 'weeks')];
    },
    async 'bytes as text'() {
      const bytes = saved.Uint8Array_fromBase64('AQL/');
      const texts = [
        apply(saved.Uint8Array_prototype_toHex, bytes, []),
        apply(saved.Uint8Array_prototype_toBase64, bytes, []),
      ];
      return [[...saved.Uint8Array_fromHex('0a10')], bytes instanceof Uint8Array, texts];
    },
    async resources() {
      let order = '';
      const resource = (name) => ({ [Symbol.dispose]: () => (order += name) });
      {
        using first = resource('a');
        await using second = resource('b');
      }
      const stack = new saved.DisposableStack();
      stack.use(resource('c'));
      stack.defer(() => (order += 'd'));
      stack.move().dispose();
      return [order, new saved.SuppressedError(1, 2, 'both').message];
    },
    async loops() {
      let text = '';
      for (const item of iterableOf({ a: 1 }, { b: 2 })) for (const key in item) text += key;
      for (const outer in { c: 1 }) {
        try {
          for (const inner in { d: 1 }) throw outer + inner;
        } catch (thrown) {
          text += thrown;
        }
      }
      for await (const [item] of iterableOf(['e'])) text += item;
      return [text, await saved.Array_fromAsync(iterableOf(1, 2))];
    },
    async 'mended built-ins'() {
      const parsed = [saved.Date_parse('2020-01-02T03:04:05Z'), saved.Date_parse('Jan 2, 2020 10:00 EST')];
      const revived = saved.JSON_parse('{ "a": [1] }', (_, value) => (value === 1 ? 2 : value));
      const sorted = apply(saved.Array_prototype_toSorted, [3, 1, 2], [(a, b) => a - b]);
      const held = apply(saved.WeakRef_prototype_deref, new saved.WeakRef(Symbol.iterator), []);
      const tried = await apply(saved.Promise_try, saved.Promise, [() => 'tried']);
      return [parsed, revived, sorted, held === Symbol.iterator, tried];
    },
    async classes() {
      class Base {
        static count = 0;
        id = ++Base.count;
      }
      class Derived extends Base {
        own = () => super.constructor.name;
      }
      return [new Derived().id, new Derived().own()];
    },
  };
}
