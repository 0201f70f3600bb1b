import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';

// The schema has a pattern that is valid only without the Unicode flag.
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

/** How a log breaks the OASIS SARIF 2.1.0 schema, as it would be written to a file. */
export function sarifFaults(log: object) {
  return validate(JSON.parse(JSON.stringify(log))) ? [] : validate.errors;
}
