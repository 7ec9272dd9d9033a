<template>
  <svg viewBox="0 0 32 32" fill="none" stroke-linecap="round" aria-hidden="true">
    <rect width="32" height="32" rx="7" fill="var(--accent)" />
    <path stroke="var(--surface)" stroke-width="1.5" opacity="0.45" d="M11 6v20M16 6v20M21 6v20" />
    <path stroke="var(--surface)" stroke-width="2.6" stroke-linejoin="round" d="M6 11l5 11 5-11 5 11 5-11" />
  </svg>
</template>
