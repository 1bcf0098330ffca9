package io.redcache.lab.shop.service;

import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The beans of the service. */
@Configuration(proxyBeanMethods = false)
@Import({Storefront.class, Logins.class, Prices.class, PriceLists.class})
public class ShopService {}
