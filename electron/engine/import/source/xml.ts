import sax from 'sax';
import { InputError, WeftError } from '../../../common/errors.ts';
import { limits, mebibytes } from '../limits.ts';

export type XmlAttributes = Record<string, string | undefined>;

/** Names come without their namespace prefix. */
export interface XmlVisitor {
  open(name: string, attributes: XmlAttributes, line: number): void;
  /** `text` is what followed the last tag. */
  close?(name: string, text: string): void;
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** The name of a document's root element, from its first text. */
export function rootElement(start: string): string | undefined {
  if (!start.startsWith('<')) return undefined;
  return /<(?:[\w.-]+:)?([a-z][\w.-]*)[\s>/]/i
    .exec(start.replace(/<!--[^]*?(-->|$)/g, ''))?.[1]
    ?.toLowerCase();
}

/**
 * Streams a document to the visitor, and yields after each chunk. Entities that it defines are not followed, so a
 * document can neither expand itself nor reach for another file.
 */
export async function* streamXml(
  file: string,
  text: AsyncIterable<Buffer>,
  visitor: XmlVisitor,
): AsyncGenerator<void> {
  const parser = sax.parser(true);
  let [depth, content, sinceTag, ended] = [0, '', 0, false];
  const refuse = (problem: string): InputError =>
    new InputError(`${file}, line ${parser.line + 1}: ${problem}.`);
  parser.onerror = ({ message }) => {
    const problem = message.split('\n')[0]!.replace(/\.$/, '');
    throw refuse(
      problem === 'Unclosed root tag'
        ? 'the XML stops before its end, so the file may be cut short'
        : `the XML is malformed (${problem})`,
    );
  };
  parser.onopentag = ({ name, attributes }) => {
    if (++depth > limits.nesting)
      throw refuse(`the XML is nested more than ${limits.nesting} deep, which is the limit`);
    if (ended) throw refuse('a second document follows the first');
    [content, sinceTag] = ['', 0];
    visitor.open(localName(name), attributes as XmlAttributes, parser.line + 1);
  };
  parser.ontext = parser.oncdata = (piece) => void (content += piece);
  parser.onclosetag = (name) => {
    ended = --depth === 0;
    visitor.close?.(localName(name), content);
    [content, sinceTag] = ['', 0];
  };
  const write = (piece: string | null): void => {
    try {
      if (piece === null) parser.close();
      else parser.write(piece);
    } catch (error) {
      // sax throws a RangeError of its own for some character references.
      throw error instanceof RangeError && !(error instanceof WeftError)
        ? refuse(`the XML is malformed (${error.message})`)
        : error;
    }
  };
  let afterReturn = false;
  for await (const chunk of text) {
    if (sinceTag > limits.lineBytes)
      throw refuse(`a value is longer than the limit of ${mebibytes(limits.lineBytes)}`);
    sinceTag += chunk.length;
    // XML takes any line end as a line feed, and sax counts only those.
    write(chunk.toString('utf8', afterReturn && chunk[0] === 10 ? 1 : 0).replace(/\r\n?/g, '\n'));
    afterReturn = chunk.at(-1) === 13;
    yield;
  }
  write(null);
}

export async function readXml(file: string, text: AsyncIterable<Buffer>, visitor: XmlVisitor): Promise<void> {
  const stream = streamXml(file, text, visitor);
  while (!(await stream.next()).done);
}
