<script setup>
import { ref } from 'vue';
import Line from './Line.vue';

defineProps({ currency: String, apiKey: String });
const items = ref([
  { name: 'Mug', count: 1 },
  { name: 'Lamp', count: 1 },
]);
const note = ref('');

function add(item) {
  item.count++;
}

function checkOut() {
  document.title = items.value.order.id;
}
</script>

<template>
  <ul>
    <Line v-for="item in items" :key="item.name" :item="item" :look="{ bold: item.count > 1 }" @add="add(item)" />
  </ul>
  <input v-model="note" aria-label="Note" :title="note" />
  <p class="totals">Prices in {{ currency }}</p>
  <button @click="checkOut">Check out</button>
  <button @click="items.push('Vase')">Add a vase</button>
</template>

<style scoped>
.totals {
  color: green;
}
</style>
