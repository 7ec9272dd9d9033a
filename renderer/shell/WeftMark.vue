<template>
  <svg viewBox="0 0 32 32" fill="none" stroke-width="4" stroke-linecap="round" aria-hidden="true">
    <path stroke="var(--muted)" d="M11 3v2M11 17v12M21 3v12M21 27v2" />
    <path stroke="var(--accent)" d="M3 11h12M27 11h2M3 21h2M17 21h12" />
  </svg>
</template>
