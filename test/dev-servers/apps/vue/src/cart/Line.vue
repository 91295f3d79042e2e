<script setup>
defineProps({ item: Object, look: Object });
defineEmits(['add']);
</script>

<template>
  <li>{{ item.name }} × {{ item.count }} <button @click="$emit('add')">Add</button></li>
</template>
