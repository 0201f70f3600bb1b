import * as v from 'valibot';
import { text } from './fields.js';

export const UserRuleSchema = v.strictObject({
  id: text('A stable name for the rule.'),
  reason: text('Why the rule exists. The person and the agent both see it.'),
});

export const ExceptionSchema = v.strictObject({
  rule: text('The id of the rule to lift.'),
  reason: text('Why this is safe here.'),
});
