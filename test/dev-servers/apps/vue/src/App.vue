<script setup>
import Cart from './cart/index.vue';
import Orders from './orders/index.vue';
</script>

<template>
  <Cart currency="EUR" api-key="k3y-0f-the-sh0p" />
  <Orders />
</template>
