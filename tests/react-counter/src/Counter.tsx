import { useEffect, useState } from 'react';

interface Props {
  step: number;
}

function checked(step: number): number {
  if (step === 0) throw new RangeError(`no step of ${step}`);
  return step;
}

export function Counter({ step }: Props) {
  const [count, setCount] = useState<number>(0);
  useEffect(() => {
    function announce(): void {
      console.log('count', count);
      timers.delete(announce);
    }
    timers.set(announce, setTimeout(announce, 30));
  }, [count]);
  return (
    <main>
      <button id="add" onClick={() => setCount(count + checked(step))}>Add</button>
      <button id="fail" onClick={() => setCount(count + checked(step - 1))}>Fail</button>
    </main>
  );
}

const timers = new Map<() => void, number>();
