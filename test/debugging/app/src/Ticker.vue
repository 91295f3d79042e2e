<script setup>
import { onMounted, ref } from 'vue';

const offset = ref(0);
const onScroll = () => (offset.value = window.scrollY);
onMounted(() => document.addEventListener('scroll', onScroll));
// stop listening
</script>

<template>
  <p>Scrolled {{ offset }}</p>
</template>
