import path from 'node:path';
import { approve } from '../../src/approvals/answer.js';
import { fileGrantStore } from '../../src/approvals/file-grants.js';
import { findRequest } from '../../src/approvals/requests.js';
import { findProject } from '../../src/platform/project.js';
import { POLICY_FILE, readLayer } from '../../src/policy/load.js';
import { grantTrust } from '../../src/policy/trust.js';

/** What `countersign approve` does once a person has said yes. */
export function sayYes(request: string) {
  return approve(findRequest(request), { by: 'test', channel: 'terminal', person: true }, fileGrantStore());
}

/** What `countersign trust` does. Returns `root`. */
export function trust(root: string) {
  grantTrust(findProject(root), readLayer(path.join(root, POLICY_FILE)));
  return root;
}
