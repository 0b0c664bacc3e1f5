// Arithmetic and conversions at the edges: signed zeros, the limits of integers, NaN and BigInt.

import { allows, any, below, lines, pick } from './random.mjs';
import { attempt } from './values.mjs';

const integer = () => pick('0', '0', '1', '(-1)', '(~0)', '2', '(-5)', '31', '32', '65536', '2147483647', '(1 << 31)', '(1 << 31)');
const number = () => any(integer, integer, () => pick('(-0)', '0.5', '(-1.5)', '2.5', 'NaN', 'Infinity', '(-Infinity)', '2147483648', '4294967295', '9007199254740991', allows('huge number') && '1e21', '5e-324'));
const operand = () => any(number, number, number, number, () => pick('"3"', '"-0"', '" 0x1f "', '"1e3"', '""', 'null', 'undefined', 'true', '[]'));
const bigint = () => pick('0n', '1n', '(-1n)', '7n', '(-9n)', '64n', '18446744073709551616n');
const decimal = () => `(${pick('', '-')}${below(10)}.${below(1000)}e${pick(0, 0, 1, -3, -7, 15, 21, allows('tiny precision') && pick(-120, -310, 120))})`;

const arithmetic = () => pick('+', '-', '*', allows('integer division') && '/', allows('integer remainder') && '%', '&', '|', '^', '<<', '>>', '>>>');
const comparison = () => pick('<', '<=', '>', '>=', '==', '===', '!=');

/** As constants, which an engine may fold, and as variables. */
function applied(operator, left, right) {
  return pick(`${left} ${operator} ${right}`, `((a, b) => a ${operator} b)(${left}, ${right})`, `((a) => a ${operator} ${right})(${left})`);
}

function expression() {
  return any(
    () => applied(arithmetic(), operand(), operand()),
    () => applied(arithmetic(), integer(), integer()),
    () => applied(pick('*', allows('integer division') && '/', allows('integer remainder') && '%'), integer(), integer()),
    () => `((a) => [a ${arithmetic()}= ${operand()}, a])(${operand()})`,
    () => applied(comparison(), any(operand, bigint), any(operand, bigint)),
    () => applied(pick('+', '-', '*', '/', '%', '&', '|', '^'), bigint(), any(bigint, bigint, bigint, number)),
    // The standard lets other powers be approximate.
    () => applied('**', pick('0', '(-0)', '(-1)', '2', '(-2)', 'NaN', 'Infinity', '(-Infinity)', allows('power of one') && '1'), pick('0', '1', '3', '(-1)', '31', '32', 'Infinity', allows('power of one') && 'NaN')),
    () => `((a) => [${pick('a++', '++a', 'a--', '--a', '-a', '~a', '+a')}, a])(${any(operand, integer, bigint)})`,
    () => `Math.${pick('round', 'trunc', 'ceil', 'floor', 'abs', 'sign', 'fround', 'clz32')}(${operand()})`,
    () => `Math.${pick('min', 'max', 'imul')}(${operand()}, ${operand()})`,
    () => `(${any(decimal, decimal, number)}).${pick('toFixed', 'toPrecision', 'toExponential')}(${pick('', 0, 1, 2, 3, 20)})`,
    () => `(${integer()}).toString(${pick(2, 10, 16, 36)})`,
    () => `${pick('String', 'Number', 'parseInt', 'parseFloat', 'BigInt', 'JSON.stringify')}(${any(operand, decimal)})`,
    () => `${pick('Int8', 'Uint8Clamped', 'Uint16', 'Int32', 'Uint32', 'Float32')}Array.of(${operand()})[0]`,
    () => `[${number()}].${pick('includes', 'indexOf', 'at')}(${number()})`,
    () => `new Map([[${number()}, 1]]).has(${number()})`,
    () => `new Date(${pick('0', '-1', '1.7e12', '1.7e15', '-1e14', '8.64e15', '8.64e15 + 1')}).${pick('toISOString()', 'getUTCDay()', 'toUTCString()', allows('far date') && 'toLocaleDateString("en-GB").length > 0')}`,
  );
}

export const numbers = () => lines(6, 10, () => attempt(expression()));
