<script setup>
function refund() {
  throw new Error('No refunds');
}
</script>

<template>
  <button @click="refund">Refund</button>
</template>
