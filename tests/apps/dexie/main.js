import { Dexie, liveQuery } from 'dexie';

const old = new Dexie('club');
old.version(1).stores({ people: '++id, &name, age' });
await old.people.bulkAdd([{ name: 'a', age: 30 }, { name: 'b', age: 20 }, { name: 'c', age: 40 }]);
old.close();

const db = new Dexie('club');
db.version(2).stores({ people: '++id, &name, age, *tags, [age+name]' })
  .upgrade((transaction) => transaction.table('people').toCollection().modify((it) => void (it.tags = ['member', it.name])));
const names = (people) => people.map((it) => it.name).join();
console.log(names(await db.people.where('age').between(25, 45).reverse().toArray()), await db.people.where({ tags: 'member' }).count());

await db.transaction('rw', db.people, async () => {
  await db.people.add({ name: 'd', age: 1 });
  await db.people.add({ name: 'a', age: 2 });
}).catch((error) => console.log(error.name));
await db.transaction('rw', db.people, async () => {
  await db.people.get(1);
  await new Promise((resolve) => setTimeout(resolve, 200));
  await db.people.clear();
}).catch((error) => console.log(error.name));
console.log(names(await db.people.orderBy('[age+name]').toArray()));

liveQuery(() => db.people.where('age').below(25).toArray()).subscribe((young) => {
  console.log('live', names(young));
  if (young.length === 1) db.people.put({ name: 'e', age: 5 });
  else console.log('done');
});
