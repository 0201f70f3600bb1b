/** `vercel@latest` and `Terraform.exe` are looked up as `vercel` and `terraform`, and `mkfs.ext4` as `mkfs`. */
export function plainName(program: string): string {
  return program
    .toLowerCase()
    .replace(/(?<=.)@[^@]*$|\.(?:exe|cmd|bat|sh|phar)$/, '')
    .replace(/^(mkfs|newfs)[._].*/, '$1');
}
