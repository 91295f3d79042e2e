<script setup>
import { reactive, ref } from 'vue';
import Ticker from './Ticker.vue';

const isOpen = ref(false);
const stock = reactive({ count: 3 });

function take(amount) {
  stock.count += amount;
}
</script>

<template>
  <button @click="take(2)">Take</button>
  <button @click="isOpen = !isOpen">Toggle</button>
  <p>{{ stock.count }} in stock</p>
  <Ticker v-if="isOpen" />
</template>
