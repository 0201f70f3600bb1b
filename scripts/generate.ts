import { writeFileSync } from 'node:fs';
import { generatedFiles } from './generate/reference.js';

for (const [file, content] of Object.entries(generatedFiles())) writeFileSync(file, content);
