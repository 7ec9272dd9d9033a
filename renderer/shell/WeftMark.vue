<template>
  <svg viewBox="0 0 32 32" fill="none" stroke-width="3.4" stroke-linecap="round" aria-hidden="true">
    <path stroke="var(--muted)" d="M3 23c6.5 0 6.5-14 13-14s6.5 14 13 14" />
    <path stroke="var(--accent)" d="M3 9c6.5 0 6.5 14 13 14s6.5-14 13-14" />
  </svg>
</template>
