PNPM = "Use pnpm, never npm"
NPM = "Use npm, never pnpm"
